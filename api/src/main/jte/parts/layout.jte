@import dev.shortlist.console.PageContext
@import java.util.List
@import java.util.Locale
@param PageContext view
@param String title
@param String section = ""
@param gg.jte.Content body
<!doctype html>
<html lang="en" data-theme="light">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="htmx-config" content='{"allowEval": false, "allowScriptTags": false, "includeIndicatorStyles": false, "historyEnabled": false, "attributesToSettle": []}'>
  <title>${title} · Shortlist</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="/assets/pico.css">
  <link rel="stylesheet" href="/assets/console.css">
  <script defer src="/assets/htmx.js"></script>
  <script defer src="/assets/echarts.js"></script>
  @for(String script : List.of("forms", "uploads", "drafts", "campaign", "live", "tables", "charts"))
    <script type="module" src="/assets/${script}.js"></script>
  @endfor
</head>
<body hx-headers="${view.headers()}" data-user="${view.isSignedIn() ? view.caller().actor().id() : null}" data-mistakes="${view.mistakes()}">
<a class="skip" href="#main">Skip to the content</a>
<header>
  <nav class="container" aria-label="Sections">
    <ul>
      <li><a href="/" class="brand" aria-current="${section.equals("Home") ? "page" : null}">Shortlist</a></li>
      @if(view.isSignedIn())
        @for(String name : view.sections())
          <li><a href="/${name.toLowerCase(Locale.ROOT)}" aria-current="${name.equals(section) ? "page" : null}">${name}</a></li>
        @endfor
      @endif
    </ul>
    @if(view.isSignedIn())
      <ul>
        <li class="muted">${view.caller().actor().name()} (${view.caller().roles().toString()})</li>
        <li><button class="outline secondary" hx-post="/sign-out">Sign out</button></li>
      </ul>
    @endif
  </nav>
</header>
<main class="container" id="main">
  <h1>${title}</h1>
  <p id="notice" class="answer" role="status" hidden></p>
  ${body}
</main>
</body>
</html>
