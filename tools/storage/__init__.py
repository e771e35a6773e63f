"""SQLite files, caches, folders and downloads."""
