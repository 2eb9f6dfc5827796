"""Studies as data: their arms, a plan of runs, one frame of results, and claims as rows."""
