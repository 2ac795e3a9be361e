"""Games as files: MJPF, .mjs, option and wall files."""
