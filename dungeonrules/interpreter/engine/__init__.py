"""Running a pack: the compiler, what compiled rules call, and the questions and events that come out."""
