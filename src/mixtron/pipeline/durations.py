def expected_seconds(plan, runs, cores):
    return 1.0
