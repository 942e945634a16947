@import dev.shortlist.console.PageContext
@param PageContext view
@param String error
@param String next
@template.parts.layout(view = view, title = "Sign in", body = @`
  <article class="narrow">
    <form method="post" action="/sign-in">
      <input name="username" value="shortlist" autocomplete="username" hidden>
      <input type="hidden" name="next" value="${next}">
      <label>Token
        <input type="password" name="token" required autofocus autocomplete="current-password" aria-describedby="help" aria-invalid="${error.isEmpty() ? null : "true"}">
        <small id="help">${!error.isEmpty() ? error : "An admin of this server gives you one."}</small>
      </label>
      <button>Sign in</button>
    </form>
  </article>
`)
