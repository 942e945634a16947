@import dev.shortlist.console.PageContext
@param PageContext view
@param String error
@param String next
@param String provider
@template.parts.layout(view = view, title = "Sign in", body = @`
  <article class="narrow">
    @if(!error.isEmpty())<p class="error" role="alert">${error}</p>@endif
    @if(!provider.isEmpty())<p><a role="button" href="${provider}">Sign in with your company account</a></p>@endif
    <form method="post" action="/sign-in">
      <input name="username" value="shortlist" autocomplete="username" hidden>
      <input type="hidden" name="next" value="${next}">
      <label>Token
        <input type="password" name="token" required autofocus="${provider.isEmpty()}" autocomplete="current-password" aria-describedby="help">
        <small id="help">An admin of this server gives you one.</small>
      </label>
      <button>Sign in</button>
    </form>
  </article>
`)
