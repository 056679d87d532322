"""What `xiao-hei bench` runs. See docs/benchmarks.md."""
