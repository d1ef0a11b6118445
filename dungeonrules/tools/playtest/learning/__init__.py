"""`auto`, the player that teaches itself. Only this folder uses numpy, and nothing loads it until it is needed."""

import os

# Its matrices are small, and each core has a worker already. Threads would also add in another order on each machine.
for _library in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[_library] = "1"
