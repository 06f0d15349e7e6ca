"""What Python users call. `deixis` exports all of it."""
