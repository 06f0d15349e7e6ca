"""What deixis needs of the machine: files, memory, native code and a way to show progress."""
