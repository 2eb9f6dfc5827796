"""Schedules for online learning: logical shards, mixed by threads or by MPI ranks."""
