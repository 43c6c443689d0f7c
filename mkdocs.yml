site_name: browserlab
site_description: A real browser inside a Jupyter notebook
# Links then work when the site is opened from disk.
use_directory_urls: false

theme:
  name: material
  # The theme's fonts would be fetched from Google.
  font: false
  palette:
    primary: teal
  features: [navigation.sections, navigation.footer]

extra_css: [examples.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Tutorials:
      - tutorials/first-steps.md
      - tutorials/playwright.md
  - How-to guides:
      - Using a page:
          - guides/selectors.md
          - guides/snapshots.md
          - guides/actions.md
          - guides/forms.md
          - guides/waiting.md
          - guides/tabs.md
          - guides/network.md
          - guides/performance.md
      - Getting data:
          - guides/data.md
          - guides/tables.md
          - guides/charts.md
          - guides/responses.md
          - guides/paging.md
          - guides/files.md
          - guides/articles.md
          - guides/many-pages.md
          - guides/crawling.md
      - Working in a notebook:
          - guides/live-view.md
          - guides/annotations.md
          - guides/traces.md
          - guides/front-ends.md
          - guides/testing.md
      - Automating:
          - guides/workflows.md
          - guides/schedules.md
          - guides/agents.md
          - guides/local-models.md
          - guides/queries.md
          - guides/policy.md
          - guides/secrets.md
          - guides/audit.md
      - Browsers and devices:
          - guides/browsers.md
          - guides/extension.md
          - guides/devices.md
      - troubleshooting.md
  - Reference:
      - api.md
      - tools.md
      - settings.md
      - column-types.md
      - workflow-format.md
      - limits.md
  - Design:
      - architecture.md
      - performance.md
