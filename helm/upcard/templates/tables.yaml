apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "upcard.metadata" (list . "tables") | nindent 2 }}
data:
  {{- dict "tables.toml" (include "upcard.tablesFile" . | trim | printf "%s\n") | toYaml | nindent 2 }}
