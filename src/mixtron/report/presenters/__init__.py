"""A presenter for each built-in study, under its name, and one for all sweeps.

`present(plan, study)` writes the tables and figures that the study declares, and returns its
`Section` of the report. A table's columns before `metric` say what a row is.
"""
