{{- if and .Values.metrics.enabled .Values.metrics.serviceMonitor.enabled }}
{{- $labels := include "bydiv.labels" (list . "coordinator") }}
{{- $values := .Values.metrics.serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "bydiv.name" . }}-coordinator
  labels: {{ merge (dict) $values.labels (fromYaml $labels) | toJson }}
spec:
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  endpoints:
    - port: https
      scheme: https
      authorization:
        credentials: {name: {{ quote $values.secret }}, key: token}
      tlsConfig:
        serverName: bydiv-coordinator
        ca:
          secret: {name: {{ quote $values.secret }}, key: ca.crt}
{{- end }}
