name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# One run at a time, so that each one starts from the history of the last.
concurrency: nightly

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    outputs:
      reported: ${{ steps.pages.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install '.[libraries]'
      - uses: actions/cache/restore@v4
        with:
          path: reports/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - run: lpsbm verify --profile nightly --history reports/history

      # A red run is the one that most needs to be kept and read.
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: reports/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always() && hashFiles('reports/latest/summary.md') != ''
        run: cat reports/latest/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            reports/latest
            reports/history/*.json
      - if: always() && hashFiles('reports/latest/index.html') != ''
        id: pages
        uses: actions/upload-pages-artifact@v4
        with:
          path: reports/latest

  publish:
    needs: verify
    if: always() && needs.verify.outputs.reported == 'true'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
