"""The types of the data that passes between the steps. They describe plain JSON, and hold no behaviour."""
