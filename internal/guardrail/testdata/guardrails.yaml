version: 1
guardrails:
  - name: no-metadata
    description: Pods must not use the node's cloud credentials.
    from: all-pods
    to: 169.254.169.254
  - name: data-is-private
    cluster: prod
    from: anywhere
    to:
      namespace: [&data data, vault]
    ports: [22, 5000-6000/tcp, "*/udp"]
    except:
      - description: Applications that have been reviewed.
        from:
          namespaceLabels: env in (prod, staging), !sandbox
          podLabels: {trusted: yes, version: 1.10}
        ports: 5432
      - from:
          - 192.0.2.4-192.0.2.5
          - {namespace: "*", podLabels: app != test}
        to: {namespace: *data}
