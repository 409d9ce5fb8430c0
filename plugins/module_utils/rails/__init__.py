"""The rails' addresses, routes and tunings on a host: reading them, changing them, and taking a change back."""
