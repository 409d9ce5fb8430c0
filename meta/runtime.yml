---
requires_ansible: ">=2.16.0"
plugin_routing:
  action:
    container_keys: {redirect: railup.cluster.step}
    daemon_json: {redirect: railup.cluster.step}
    files: {redirect: railup.cluster.step}
    image_build: {redirect: railup.cluster.step}
    packages: {redirect: railup.cluster.step}
    repository: {redirect: railup.cluster.step}
    source_check: {redirect: railup.cluster.step}
    trust_check: {redirect: railup.cluster.step}
