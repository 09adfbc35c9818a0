"""Drives GPT-SoVITS v2, whose source `nova` fetches. Only English is spoken and trained."""
