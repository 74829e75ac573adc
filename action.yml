name: usher plan
description: Say what a pull request will do to a Kubernetes fleet, in the job's summary.
inputs:
  path:
    description: The file or folder of manifests, from the root of the repository.
    default: .
  state:
    description: What the cluster holds, such as the output of `usher snapshot`.
    default: ""
  config:
    description: usher's configuration file.
    default: ""
  base:
    description: The commit to compare with. Without one, the manifests are compared with the state alone.
    default: ${{ github.event.pull_request.base.sha }}
  args:
    description: More arguments for `usher plan`, separated by spaces, such as `--render --fail-on warn`.
    default: ""
outputs:
  markdown:
    description: The path of a file with the plan, for a later step to post as a comment.
    value: ${{ steps.plan.outputs.markdown }}
runs:
  using: composite
  steps:
    - name: Install usher
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/usher"
        "$RUNNER_TEMP/usher/bin/pip" install --quiet --constraint "$GITHUB_ACTION_PATH/constraints.txt" "${GITHUB_ACTION_PATH}[cel]"
    - name: Plan
      id: plan
      shell: bash
      # Inputs reach the script as variables, so that no file name is ever read as a command.
      env:
        USHER_PATH: ${{ inputs.path }}
        USHER_STATE: ${{ inputs.state }}
        USHER_CONFIG: ${{ inputs.config }}
        USHER_BASE: ${{ inputs.base }}
        USHER_ARGS: ${{ inputs.args }}
      run: |
        work=$(mktemp -d "$RUNNER_TEMP/usher-plan.XXXXXX")
        read -r -d '' -a arguments <<< "$USHER_ARGS" || true
        if [ -n "$USHER_STATE" ]; then arguments+=(--state "$USHER_STATE"); fi
        if [ -n "$USHER_CONFIG" ]; then arguments+=(--config "$USHER_CONFIG"); fi
        if [ -n "$USHER_BASE" ]; then
          # A checkout is shallow by default, and then lacks the base.
          git cat-file -e "$USHER_BASE^{commit}" 2> /dev/null || git fetch --quiet --depth=1 origin "$USHER_BASE"
          mkdir "$work/base"
          git archive "$USHER_BASE" | tar -x -C "$work/base"
          # A folder that the pull request adds has no base.
          if [ -e "$work/base/$USHER_PATH" ]; then arguments+=(--base "$work/base/$USHER_PATH"); fi
        fi
        status=0
        "$RUNNER_TEMP/usher/bin/usher" plan "$USHER_PATH" --output markdown "${arguments[@]}" > "$work/plan.md" || status=$?
        cat "$work/plan.md" >> "$GITHUB_STEP_SUMMARY"
        echo "markdown=$work/plan.md" >> "$GITHUB_OUTPUT"
        exit "$status"
