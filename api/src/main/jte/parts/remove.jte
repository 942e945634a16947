@param String path
@param String what
<form hx-post="${path}/remove" hx-confirm="Remove this ${what}? That cannot be undone.">
  <p class="actions"><button class="outline secondary">Remove this ${what}</button></p>
</form>
