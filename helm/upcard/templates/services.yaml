{{- range include "upcard.services" . | splitList " " }}
{{- $component := list $ . }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "upcard.metadata" $component | nindent 2 }}
spec:
  selector:
    {{- include "upcard.selector" $component | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http, appProtocol: http}
{{- end }}
