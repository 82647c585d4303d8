"""Long runs that look for leaks, deadlocks and crossed results. `scripts/soak` starts them."""
