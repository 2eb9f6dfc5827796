"""Tables, figures and the report, made from what runs have stored."""
