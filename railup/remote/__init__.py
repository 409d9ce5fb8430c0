"""The only code that knows ansible-runner, Fabric and OpenSSH."""
