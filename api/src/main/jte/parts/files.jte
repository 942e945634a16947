@import dev.shortlist.campaign.release.Review
@import dev.shortlist.display.Numbers
@param Review.Files files
@for(var sample : files.byHeading().entrySet())
  !{var file = sample.getValue();}
  <h2>${sample.getKey()}</h2>
  @template.parts.warnings(warnings = file.warnings())
  @if(!file.text().isEmpty())
    <pre tabindex="0">${file.text()}</pre>
    <p class="muted">A few customers from all over the list@if(file.seeds() > 0), and its ${Numbers.count(file.seeds())} seeds@endif.</p>
  @endif
@endfor
