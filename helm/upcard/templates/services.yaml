{{- range include "upcard.services" . | splitList " " }}
{{- $component := list $ . }}
{{- $service := (get $.Values .).service | default dict }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "upcard.metadata" $component | nindent 2 }}
  {{- with $service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with omit $service "annotations" }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  selector:
    {{- include "upcard.selector" $component | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http, appProtocol: http}
{{- end }}
