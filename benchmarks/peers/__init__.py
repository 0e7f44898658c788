"""The programs that recsys is timed against, each a whole process."""
