{{/*
What to register and to permit is data: files/families.yaml, and the value `plugins`. These templates only choose
from it and assemble it, as webhook/registration/webhooks.py does. A template returns text, so results are JSON.
*/}}

{{/* The needs of each family that is on, with its failurePolicy. */}}
{{- define "usher.families" -}}
{{- $declared := .Files.Get "files/families.yaml" | fromYaml }}
{{- $families := dict }}
{{- range $name, $needs := $declared.families }}
  {{- $values := get $.Values.families $name }}
  {{- if $values.enabled }}
    {{- $_ := set $families $name (set $needs "failurePolicy" $values.failurePolicy) }}
  {{- end }}
{{- end }}
{{- range $name, $needs := .Values.plugins }}
  {{- $section := get ($.Values.config.families | default dict) $name | default dict }}
  {{- if dig "enabled" true $section }}{{ $_ := set $families $name $needs }}{{ end }}
{{- end }}

{{- $rules := dict "named" list "byVolcano" list "wildcard" list }}
{{- $watched := list }}
{{- range (include "usher.policies" . | fromJson).documents }}
  {{- if eq (toString .kind) "ValidatingAdmissionPolicy" }}
    {{- range dig "spec" "matchConstraints" "resourceRules" list . }}
      {{- $part := ternary "wildcard" "named" (contains "\"*" (toJson .resources)) }}
      {{- $_ := set $rules $part (append (get $rules $part) (merge (omit . "resourceNames") (dict "scope" "*"))) }}
    {{- end }}
  {{- end }}
  {{- if regexMatch "namespaceSelector|namespaceObject" (toJson .) }}
    {{- $watched = list (dict "resource" "namespaces") }}
  {{- end }}
{{- end }}
{{- range $rule := $rules.named }}
  {{- $resources := list }}
  {{- range $rule.resources }}
    {{- if eq (splitList "/" . | first) "hypernodes" }}{{ $resources = append $resources . }}{{ end }}
  {{- end }}
  {{- with $resources }}
    {{- $_ := set $rules "byVolcano" (append $rules.byVolcano (set (deepCopy $rule) "resources" .)) }}
  {{- end }}
{{- end }}
{{- $subscriptions := list }}
{{- range $part, $subscription := $declared.policies }}
  {{- with get $rules $part }}{{ $subscriptions = append $subscriptions (set $subscription "rules" .) }}{{ end }}
{{- end }}
{{- $policy := dict "subscriptions" $subscriptions "watched" $watched "failurePolicy" .Values.policiesFailurePolicy }}
{{- set $families "policy" $policy | toJson }}
{{- end }}

{{/* Takes the value `config` and a `when`. Not empty if that lists no key, or one that is set. A limit of 0 is set. */}}
{{- define "usher.isWanted" -}}
{{- if not .when }}true{{ end }}
{{- range .when }}
  {{- $value := $.config }}
  {{- range splitList "." . }}{{ $value = get ($value | default dict) . }}{{ end }}
  {{- if not (has (toJson $value) (list "\"\"" "null" "false")) }}true{{ end }}
{{- end }}
{{- end }}

{{/* Takes `root` and `route`. The webhooks by precedence: of those that match a request, only the first is called. */}}
{{- define "usher.webhooks" -}}
{{- $config := .root.Values.config }}
{{- $declared := .root.Files.Get "files/families.yaml" | fromYaml }}
{{- $hypernode := get ($config.families | default dict) "hypernode" | default dict }}
{{- $patterns := list }}
{{- range dig "controllerAccounts" $declared.volcanoAccounts $hypernode }}
  {{- $patterns = append $patterns (regexQuoteMeta . | replace "\\*" ".*") }}
{{- end }}
{{- $byVolcano := printf $declared.byAccount (join "|" $patterns | printf "^system:serviceaccount:(%s)$" | toRawJson) }}

{{- $byName := dict }}
{{- range $family := include "usher.families" .root | fromJson }}
  {{- range $family.subscriptions }}
    {{- if and (eq .route $.route) (include "usher.isWanted" (dict "config" $config "when" .when)) }}
      {{- $fresh := dict "name" .webhook "failurePolicy" "Ignore" "rules" list "conditions" list "timeoutSeconds" .timeoutSeconds }}
      {{- $webhook := get $byName .webhook | default (merge $fresh (pick . "anyKind" "byVolcano")) }}
      {{- $condition := ternary $byVolcano (.condition | default "") (not (empty .byVolcano)) }}
      {{- $_ := set $webhook "rules" (concat $webhook.rules .rules | uniq) }}
      {{- $_ := set $webhook "conditions" (append $webhook.conditions $condition | uniq) }}
      {{- $_ := set $webhook "timeoutSeconds" (max $webhook.timeoutSeconds .timeoutSeconds) }}
      {{- if and (eq (toString $family.failurePolicy) "Fail") (not .failsOpen) }}
        {{- $_ := set $webhook "failurePolicy" "Fail" }}
      {{- end }}
      {{- $_ := set $byName .webhook $webhook }}
    {{- end }}
  {{- end }}
{{- end }}

{{- $byPrecedence := dict }}
{{- range $webhook := $byName }}
  {{- if not (has "" $webhook.conditions) }}
    {{- $_ := set $webhook "condition" (join ") || (" $webhook.conditions | printf "(%s)") }}
  {{- end }}
  {{- $resources := list }}
  {{- range $webhook.rules }}{{ range .resources }}{{ $resources = append $resources (splitList "/" . | first) }}{{ end }}{{ end }}
  {{- $_ := set $webhook "resources" (uniq $resources) }}
  {{- /* A mapping is read in the order of its keys, and "false" sorts before "true". */}}
  {{- $failsOpen := eq $webhook.failurePolicy "Ignore" }}
  {{- $precedence := printf "%t %t %t %s" (not $webhook.byVolcano) $failsOpen ($webhook.anyKind | default false) $webhook.name }}
  {{- $_ := set $byPrecedence $precedence $webhook }}
{{- end }}
{{- toJson $byPrecedence }}
{{- end }}

{{/* Takes `webhook`, `earlier` and `coveredBy`. CEL that is false for a request that an earlier webhook is sent. */}}
{{- define "usher.notSentAlready" -}}
{{- $taken := list }}
{{- range $other := .earlier }}
  {{- $both := concat $other.resources $.webhook.resources }}
  {{- $sharesResource := or (has "*" $both) (ne (len $both) (len (uniq $both))) }}
  {{- if and $sharesResource (or $other.byVolcano $other.anyKind $.webhook.anyKind) }}
    {{- $parts := list }}
    {{- if not (deepEqual $other.rules $.webhook.rules) }}
      {{- $scoped := list }}
      {{- range $other.rules }}{{ $scoped = append $scoped (set (deepCopy .) "scope" (list (.scope | default "*"))) }}{{ end }}
      {{- $parts = append $parts (printf $.coveredBy (toRawJson $scoped)) }}
    {{- end }}
    {{- with $other.condition }}{{ $parts = append $parts (printf "(%s)" .) }}{{ end }}
    {{- $taken = append $taken (join " && " $parts | default "true") }}
  {{- end }}
{{- end }}
{{- with $taken }}!(({{ join ") || (" . }})){{ end }}
{{- end }}
