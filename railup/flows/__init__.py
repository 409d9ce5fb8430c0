"""The verbs, by subject. Each joins the steps and returns a result."""
