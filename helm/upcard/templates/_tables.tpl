{{- define "upcard.tablesFile" -}}
{{- range $section, $entries := pick .Values "currencies" "games" "tables" "profiles" }}
{{- range $id, $entry := $entries }}
{{- if kindIs "map" $entry }}
[{{ $section }}.{{ toJson $id }}]
{{- range $name, $value := $entry }}
{{- if not (kindIs "invalid" $value) }}
{{ toJson $name }} = {{ include "upcard.toml" $value }}
{{- end }}
{{- end }}
{{ end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "upcard.tablesName" -}}
{{ include "upcard.name" (list . "tables") }}-{{ include "upcard.tablesFile" . | sha256sum | trunc 10 }}
{{- end }}

{{/* One value, inline. Helm's own toToml writes 2 as 2.0, and no amount may be a float. */}}
{{- define "upcard.toml" -}}
{{- $parts := list -}}
{{- if kindIs "map" . -}}
  {{- range $name, $value := . -}}
    {{- if not (kindIs "invalid" $value) -}}
      {{- $parts = printf "%s = %s" (toJson $name) (include "upcard.toml" $value) | append $parts -}}
    {{- end -}}
  {{- end -}}
  {{- printf "{ %s }" (join ", " $parts) -}}
{{- else if kindIs "slice" . -}}
  {{- range . }}{{ $parts = include "upcard.toml" . | append $parts }}{{ end -}}
  {{- printf "[%s]" (join ", " $parts) -}}
{{- else -}}
  {{- toJson . -}}
{{- end -}}
{{- end }}
