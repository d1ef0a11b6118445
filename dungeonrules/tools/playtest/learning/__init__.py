"""`auto`, the bot that teaches itself by reinforcement learning. Only this folder uses numpy, and it is loaded late.

`observation` and `map_features` describe a game as facts, `policy` weighs them, and `agent` picks an option. `training`
plays `episodes`, `learner` and `critic` update the weights, and `cache` keeps them.
"""

import os

# Keep numpy to one thread: the matrices are small, and each core has a worker already. Threads would also add numbers
# in another order on each machine.
for _library in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[_library] = "1"
