# Loaded beneath every other profile by ./reproduce.
rerun-incomplete: true  # go on after a kill
scheduler: greedy  # the default solves an integer program for every finished job
