"""What must hold on a host before anything is changed, and the findings where it does not."""
