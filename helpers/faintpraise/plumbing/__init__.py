"""What any program needs: safe writes, hashes, downloads, progress bars and text."""
