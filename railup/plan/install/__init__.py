"""What a host lacks of Docker, the drivers and the container toolkit."""
