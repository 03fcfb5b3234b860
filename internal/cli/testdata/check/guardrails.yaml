version: 1
guardrails:
  - name: no-metadata
    description: Pods must not use the node's cloud credentials.
    from: all-pods
    to: 169.254.169.254

  - name: production-is-private
    from: anywhere
    to:
      namespace: [shop, data]
    except:
      - from: {namespace: [shop, data]}
      - description: The ingress controller.
        from: {namespace: edge}
        ports: [80, 8080]
      - from:
          namespaceLabels: team in (platform, security)
          podLabels: {app: prometheus}
        ports: 9090
