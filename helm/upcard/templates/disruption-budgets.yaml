{{- if .Values.disruptionBudget.enabled }}
{{- range include "upcard.running" . | fromJsonArray }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "upcard.metadata" (list $ .) | nindent 2 }}
spec:
  maxUnavailable: {{ toJson $.Values.disruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "upcard.selector" (list $ .) | nindent 6 }}
{{- end }}
{{- end }}
