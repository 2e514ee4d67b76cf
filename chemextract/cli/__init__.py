"""The commands. Each is a module with `define_flags()` and `run(args) -> int`."""
