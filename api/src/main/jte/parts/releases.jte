@import dev.shortlist.console.Display
@import dev.shortlist.display.Numbers
@import dev.shortlist.service.ReleaseView
@import java.util.List
@param List<ReleaseView> releases
<table>
  <thead><tr><th>Release</th><th>Status</th><th>Campaign</th><th>Send date</th><th class="number">To contact</th><th class="number">Of them withheld</th><th class="number">Control</th></tr></thead>
  <tbody>
  @for(var release : releases)
    <tr>
      <td><a href="/releases/${release.release()}">Release ${release.release()}</a></td><td>@template.parts.status(status = Display.status(release))</td>
      <td>${release.summary().campaign()}</td><td>${Display.text(release.summary().date())}</td>
      <td class="number">${Numbers.count(release.count())}</td><td class="number">${Numbers.count(release.withheld())}</td><td class="number">${Numbers.count(release.summary().totals().control())}</td>
    </tr>
  @endfor
  </tbody>
</table>
