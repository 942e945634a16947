@param String path
<article>
  <details>
    <summary>If a release or export was refused because this data has shrunk</summary>
    <form hx-post="${path}/accept" hx-target="#accepted" hx-confirm="Accept its size only if you have checked that it is fully loaded.">
      <p class="actions"><button class="outline">Accept its present size</button></p>
    </form>
    <div id="accepted" aria-live="polite"></div>
  </details>
</article>
