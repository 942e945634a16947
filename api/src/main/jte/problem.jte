@import dev.shortlist.console.PageContext
@import dev.shortlist.service.ProblemDocument
@param PageContext view
@param ProblemDocument problem
@template.parts.layout(view = view, title = problem.status() == 404 ? "Not found" : "That did not work", body = @`
  @for(String error : problem.errors())<p class="error">${error}</p>@endfor
  <p>Your browser's Back button returns to the page that you came from. Or go to <a href="/">the home page</a>.</p>
`)
