name: crdgen
description: Lint CRDs, find their breaking changes, and validate custom resources, without a cluster

inputs:
  args:
    description: What follows `crdgen`, as a shell would read it. Without it, crdgen is only put on PATH
    required: false
    default: ""
  working-directory:
    description: Where to run it
    required: false
    default: .

runs:
  using: composite
  steps:
    - name: Install crdgen
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        case $RUNNER_OS-$RUNNER_ARCH in
          Linux-X64) target=x86_64-unknown-linux-gnu ;;
          Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
          macOS-X64) target=x86_64-apple-darwin ;;
          macOS-ARM64) target=aarch64-apple-darwin ;;
          Windows-X64) target=x86_64-pc-windows-msvc ;;
          *) target= ;;
        esac
        root=$RUNNER_TEMP/crdgen
        mkdir -p "$root/bin"
        cd "$root"
        # A release's tag has archives. Any other revision is built, which needs Rust.
        if [[ -n $target && $REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
          gh release download "$REF" --repo "$REPOSITORY" --pattern "crdgen-*-$target.tar.gz" --output crdgen.tar.gz --clobber
          tar -xzf crdgen.tar.gz -C bin --strip-components 1
        else
          cargo install --locked --path "$GITHUB_ACTION_PATH" --root .
        fi
        echo "$root/bin" >>"$GITHUB_PATH"
    - name: Run crdgen
      if: inputs.args != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
      # xargs splits at spaces and honours quotes, but runs nothing that the text holds.
      run: xargs crdgen <<<"$ARGS"
