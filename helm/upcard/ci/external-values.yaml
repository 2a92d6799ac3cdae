# Production: your own database, a real currency, both Ingresses and monitoring.
keys:
  existingSecret: upcard-keys
database:
  existingSecret: upcard-database
currencies:
  EUR: {decimals: 2}
tables:
  high-limit:
    extends: strip
    title: High Limit
    description: For larger stakes.
    rules: {decks: 8, dealer_hits_soft_17: true}
    stakes:
      EUR: {min: 2500, max: 5000000}
game:
  processes: 2
  allowedOrigins: [https://www.casino.example]
ingress:
  enabled: true
  host: play.casino.example
  className: public
  tlsSecret: play-tls
privateIngress:
  enabled: true
  host: office.casino.example
  className: internal
  tlsSecret: office-tls
networkPolicy:
  gameFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: ingress}
  servicesFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
monitoring:
  serviceMonitor:
    enabled: true
    labels: {release: prometheus}
  alerts:
    enabled: true
    largeWins: {EUR: 5000000}
    labels: {release: prometheus}
  dashboard:
    enabled: true
