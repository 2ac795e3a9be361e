"""The commands: flags in, wiring, exit codes out."""
