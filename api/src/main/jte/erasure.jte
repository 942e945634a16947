@import dev.shortlist.console.Display
@import dev.shortlist.console.PageContext
@import dev.shortlist.display.Numbers
@import dev.shortlist.service.ErasureService
@param PageContext view
@param ErasureService.View erasure
!{var receipt = erasure.receipt(); var cleanup = receipt.cleanup();}
@template.parts.layout(view = view, title = "Erasure " + erasure.erasure(), section = "Customers", body = @`
  <p class="lead">@template.parts.status(status = Display.text(erasure.status())) Of entity ${erasure.entity()}, at ${Display.time(erasure.erasedAt())}. The receipt holds no key.</p>
  <dl class="facts">
    @template.parts.fact(label = "Keys", value = Numbers.count(receipt.keys()))
    @template.parts.fact(label = "Found", value = Numbers.count(receipt.found()))
    @template.parts.fact(label = "Scores removed", value = Numbers.count(receipt.removed().scores()))
    @template.parts.fact(label = "Rejects removed", value = Numbers.count(receipt.removed().rejects()))
    @template.parts.fact(label = "Decisions removed", value = Numbers.count(receipt.removed().decisions()))
    @template.parts.fact(label = "Uploaded rows removed", value = Numbers.count(cleanup.uploadedRows().values().stream().mapToLong(rows -> rows).sum()))
  </dl>
  @if(!cleanup.waitsFor().isEmpty())<p class="warning">The erasure is not done yet. It waits for: ${String.join("; ", cleanup.waitsFor())}</p>@endif
  @if(!cleanup.stillNamedIn().isEmpty())<p class="warning">A key is still named in: ${String.join(", ", cleanup.stillNamedIn())}.</p>@endif
  <article>
    <h2>Lists already exported</h2>
    @if(receipt.exports().isEmpty())<p class="empty">No export is known to have had these customers.</p>@endif
    @for(var export : receipt.exports())<p>${export.actor()} took ${export.subject()} at ${Display.time(export.at())}, with ${Numbers.count(export.customers())} of them: ${export.detail()}</p>@endfor
    @if(!receipt.uncheckedExports().isEmpty())<p>Exports of these may also have had the customers: ${String.join(", ", receipt.uncheckedExports())}.</p>@endif
  </article>
`)
