"""One module for each verb: it joins the steps and returns a result."""
