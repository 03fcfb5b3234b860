apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: admin, namespace: shop}
spec:
  podSelector: {matchLabels: {app: db}}
  ingress:
    - from:
        - ipBlock: {cidr: 198.51.100.0/24}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ops}}
      ports: [{port: 5432}]
