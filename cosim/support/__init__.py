"""What every layer needs: errors, files, compiled kernels and random streams."""
