---
galaxy_info:
  description: Give the rails their addresses, routes and QoS
  standalone: false
